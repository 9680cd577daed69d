from object_library import all_form_factors, FormFactor

Shape = FormFactor(name='Shape', type='complex', value='cut**2/(cut**2 + P(-1,3)*P(-1,3)*complex(0,1) + 2*P(-2,1)*P(-2,3))')
